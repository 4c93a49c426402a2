//! Arguments and printing.

/// Runs the `tickscope` command with the process's arguments.
pub fn run_command_line() -> std::process::ExitCode {
    std::process::ExitCode::from(2)
}
