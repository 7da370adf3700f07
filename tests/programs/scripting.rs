//! The shell examples in the manual.

#[test]
fn the_shell_examples_print_what_the_page_says() {
    assert_eq!(crate::support::run_examples("sh", &["sh", "-e"]), 3);
}
