//! The tic-tac-toe engine.

fn main() -> std::process::ExitCode {
    plyboard::engine::main::<plyboard::games::TicTacToeGame>()
}
