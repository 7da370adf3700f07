//! The Connect 4 engine.

fn main() -> std::process::ExitCode {
    plyboard::engine::main::<plyboard::games::Connect4Game>()
}
