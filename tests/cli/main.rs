//! End-to-end tests of the `irscore` command.

mod bitcode;
mod counts;
mod diff;
mod documents;
mod errors;
mod explain;
mod files;
mod gate;
mod harness;
mod inputs;
mod mir;
mod mix;
mod modules;
mod options;
mod passes;
mod print;
mod props;
mod reduce;
mod remarks;
mod run;
mod score;
mod series;
mod test;
mod track;
mod usage;
mod verify;
