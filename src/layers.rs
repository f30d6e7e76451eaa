//! Tests that each module imports only those before it, and that the middle of the compiler does not see LLVM.

use std::fs;
use std::path::{Path, PathBuf};

#[rustfmt::skip]
const MODULE_ORDER: [&str; 21] = [
    "rejection", "budget", "algebra", "target", "options",
    "presburger", "model", "analysis", "rewrite", "cost",
    "canonicalize", "transform", "schedule", "storage", "lower",
    "llvm", "scev", "lift", "emit", "loop_passes",
    "driver",
];

fn list_files(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| list_files(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

#[test]
fn modules_import_only_lower_layers() {
    let source_directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut import_count = 0;
    for file in list_files(source_directory.clone()) {
        let top = file.strip_prefix(&source_directory).unwrap().iter().next().unwrap().to_str().unwrap();
        let module = top.trim_end_matches(".rs");
        if ["lib", "layers", "plugin"].contains(&module) {
            continue;
        }
        let rank = MODULE_ORDER.iter().position(|name| *name == module).expect("each module has a layer");
        let text = fs::read_to_string(&file).unwrap();
        for path in
            text.lines().filter(|line| !line.trim().starts_with("//")).flat_map(|line| line.split("crate::").skip(1))
        {
            let imported = path.split([':', ';']).next().unwrap();
            assert!(MODULE_ORDER[..=rank].contains(&imported), "{} imports {imported}", file.display());
            import_count += 1;
        }
    }
    assert!(import_count > 100);
}
