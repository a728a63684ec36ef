//! Unpacks the two files of Swagger UI that `/docs` serves. The rest of it would add 2.6 MB.

use std::{env, error::Error, fs::File, io, path::PathBuf};

use utoipa_swagger_ui_vendored::SWAGGER_UI_VENDORED;
use zip::ZipArchive;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("Cargo did not set OUT_DIR")?);
    let mut archive = ZipArchive::new(io::Cursor::new(SWAGGER_UI_VENDORED))?;
    let root = archive.root_dir(zip::read::root_dir_common_filter)?.ok_or("no top folder")?;
    for name in ["swagger-ui-bundle.js", "swagger-ui.css"] {
        let mut file = archive.by_path(root.join("dist").join(name))?;
        io::copy(&mut file, &mut File::create(out.join(name))?)?;
    }
    Ok(())
}
