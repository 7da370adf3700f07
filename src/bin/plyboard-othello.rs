//! The Othello engine.

fn main() -> std::process::ExitCode {
    plyboard::programs::othello()
}
