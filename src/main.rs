fn main() -> std::process::ExitCode {
    tickscope::run_command_line()
}
