//! The tic-tac-toe engine.

fn main() -> std::process::ExitCode {
    plyboard::programs::tictactoe()
}
