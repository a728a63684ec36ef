/// Race each locking level for real, on a scratch database
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<()> {
    anyhow::bail!("the lab is not built yet")
}
