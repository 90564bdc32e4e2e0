//! `tacit-bindgen OUT MODULE…`

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args_os().skip(1);
    let out = arguments.next().ok_or("usage: tacit-bindgen OUT MODULE…")?;
    for module in arguments {
        let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
        bindgen.input_path(module).web(true)?.typescript(true).omit_default_module_path(false);
        bindgen
            .remove_name_section(std::env::var_os("TACIT_KEEP_NAMES").is_none())
            .generate(&out)?;
    }
    Ok(())
}
