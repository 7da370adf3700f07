//! The Connect 4 engine.

fn main() -> std::process::ExitCode {
    plyboard::programs::connect4()
}
