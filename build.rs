//! Compiles the C++ shim against LLVM's headers. The host tool supplies LLVM itself at load time.

fn main() {
    let llvm = std::env::var("LLVM_SYS_221_PREFIX").expect("set by .cargo/config.toml");
    println!("cargo::rerun-if-changed=src/llvm/shim.cpp");
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .flags(["-fno-rtti", "-fno-exceptions", "-DNDEBUG", "-isystem", &format!("{llvm}/include")])
        .file("src/llvm/shim.cpp")
        .compile("shim");
}
