//! The Go engine.

fn main() -> std::process::ExitCode {
    plyboard::engine::main::<plyboard::games::GoGame>()
}
