//! The `plyboard` tool.

fn main() -> std::process::ExitCode {
    plyboard::tool::main()
}
