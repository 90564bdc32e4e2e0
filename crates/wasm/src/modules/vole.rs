//! VOLE-in-the-head.

tacit_wasm::export_system!(tacit::System::Vole);
