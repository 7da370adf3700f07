//! The Dots-and-Boxes engine.

fn main() -> std::process::ExitCode {
    plyboard::engine::main::<plyboard::games::DotsGame>()
}
