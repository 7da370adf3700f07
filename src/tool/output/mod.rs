//! What the subcommands write: tables, CSV files, boards, plots and progress bars.

pub(crate) mod board;
pub(super) mod format;
pub(crate) mod overwrite;
pub(crate) mod plot;
pub(crate) mod progress;
pub(crate) mod table;
