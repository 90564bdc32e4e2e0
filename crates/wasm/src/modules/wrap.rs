//! The client's proof for a relayer.

tacit_wasm::export_system!(tacit::System::Wrap);
