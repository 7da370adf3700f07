//! The Dots-and-Boxes engine.

fn main() -> std::process::ExitCode {
    plyboard::programs::dots()
}
