//! x
use std::io::Write;
#[derive(clap::Args)]
pub(super) struct GuiConfig {}
impl GuiConfig {
    pub fn run(self, _: &mut impl Write) -> anyhow::Result<()> {
        Ok(())
    }
}
