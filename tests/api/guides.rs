//! Runs the guides' commands from top to bottom.

use std::process::Command;

use crate::{harness::*, limits::around_noon, services::output_of};

/// Each `# → text` under a command says that the command prints that text.
pub fn follow(guide: &str, server: &Server) {
    let page =
        std::fs::read_to_string(format!("{}/docs/{guide}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let blocks = page.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let mut script = String::new();
    let mut expected = Vec::new();
    for line in blocks.flat_map(str::lines) {
        match line.strip_prefix("# → ") {
            Some(text) => {
                expected.push(text);
                script += "echo @@\n";
            }
            None => script += &format!("{}\n", line.replace("localhost:8080", &server.url)),
        }
    }
    let binary = std::path::Path::new(env!("CARGO_BIN_EXE_sekali"));
    let path = format!("{}:{}", binary.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-ec", &script]).current_dir(server.database.file("")).env("PATH", path);
    shell.env("KEY", ADMIN_KEY).env("SEKALI_DB", &server.database.location).env("no_proxy", "*");
    let printed = output_of(&mut shell);

    assert!(!expected.is_empty(), "{guide} expects nothing");
    for (output, expected) in printed.split("@@").zip(expected) {
        assert_eq!(
            output.trim_end().lines().last().unwrap_or_default().trim(),
            expected,
            "in {guide}, after:\n{output}"
        );
    }
    server.assert_sound();
}

#[test]
#[ignore = "needs curl and jq"]
fn the_canteen_guide_runs() {
    follow("canteen.md", &Server::on(&Database::fresh(), &around_noon()));
}

#[test]
#[ignore = "needs curl and jq"]
fn the_marketplace_guide_runs() {
    follow("marketplace.md", &Server::start());
}
