//! A holder shows that an issuer's credential puts them over 18, and shows nothing else of it.
//!
//!     cargo run --release --example age_check

use tacit::boolean::Hash;
use tacit::r1cs::{self, Bit, EcdsaCurve, Element};
use tacit::{Options, Public, Secret, Statement};

/// A credential is this label, a random serial of 16 bytes, and the date of birth as the number YYYYMMDD.
const LABEL: &[u8] = b"CREDENTIAL/1";
const SERIAL: &str = "7c1e52b9a4d0f3866b2f09e7c45d18a3";
const BORN: u32 = 19990314;
/// x and y of a P-256 test key, and r and s of the signature that OpenSSL made with it.
const ISSUER: &str = "5ef2cffd56041abde63ef6946d89e406ccf5172b5066d4834f09ed9ecd812b62\
                      38b2b6aae39d749e36471f2a1a889304c966e29ad10b2a0dc5191d96e200dd0d";
const SIGNATURE: &str = "6e76051cdd740a493891bd2a6bc2dadfd2975bd6ec936f6fb7292b52fa98bdb2\
                         8957c611eaae90fcc413a9fdc303ccd4dc0f29ee7bcedae85572efec3f6964c2";

/// "This issuer signed a credential of someone who was born before this date."
fn statement() -> tacit::Result<Statement> {
    r1cs::statement(|builder| {
        let [x, y] =
            builder.named("issuer", |builder| [32; 2].map(|count| builder.public_bytes(count)));
        let limit = builder.named("born before", |builder| builder.public_bytes(4));
        let serial = builder.named("serial", |builder| builder.secret_bytes(16));
        let born = builder.named("born", |builder| builder.secret_bytes(4));
        let [r, s] =
            builder.named("signature", |builder| [32; 2].map(|count| builder.secret_bytes(count)));

        let digest = builder.hash_bytes(Hash::Sha256, &[&Bit::of_bytes(LABEL), &serial, &born]);
        builder.require_ecdsa(EcdsaCurve::P256, [&x, &y], [&r, &s], &digest);
        let is_of_age = builder.less_than(&born, &limit);
        builder.scope("age", |builder| builder.require(is_of_age));
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A fresh challenge from the verifier keeps anyone from replaying the proof.
    let (statement, options) = (statement()?, Options::new().context(b"challenge 8f21c07e"));
    let issuer = Element::each_byte(&hex::decode(ISSUER)?);
    let date = |date: u32| Element::each_byte(&date.to_be_bytes());
    let (serial, signature) = (hex::decode(SERIAL)?, hex::decode(SIGNATURE)?);
    let prove = |born: u32, limit: u32| {
        let inputs = [
            ("issuer", &issuer[..]),
            ("born before", &date(limit)),
            ("serial", &Element::each_byte(&serial)),
            ("born", &date(born)),
            ("signature", &Element::each_byte(&signature)),
        ];
        tacit::prove(&statement, &Secret::named(&statement, &inputs)?, &options)
    };

    // The verifier makes the public values itself, from the issuer that it trusts and its own calendar.
    let limit = 20090101;
    let (proof, _) = prove(BORN, limit)?;
    let expected = Public::from_elements(&[issuer.clone(), date(limit)].concat());
    tacit::verify(&statement, &expected, &proof, &options)?;
    println!("born before {limit}, by a proof of {} bytes", proof.as_bytes().len());

    for (case, born) in [("too young", BORN), ("a forged date", 19800101)] {
        let refusal = prove(born, 19900101).err().ok_or("a false claim was proven")?;
        println!("{case}: {refusal}");
    }
    Ok(())
}
