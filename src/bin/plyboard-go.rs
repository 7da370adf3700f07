//! The Go engine.

fn main() -> std::process::ExitCode {
    plyboard::programs::go()
}
