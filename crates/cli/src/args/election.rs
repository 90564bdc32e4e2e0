//! The steps of an election.

use std::path::PathBuf;

use clap::Subcommand;
use tacit::election::Digest;

#[derive(Subcommand)]
pub enum Election {
    /// Anyone: start an election in a public folder
    New {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// What is voted on
        #[arg(long)]
        title: String,
        /// A trustee; name each, up to 64
        #[arg(long, value_name = "NAME", required = true, num_args = 1..)]
        trustee: Vec<String>,
        /// So many trustees mix, and any so many can decrypt, or together read every ballot
        #[arg(long, value_name = "K")]
        threshold: usize,
        /// The longest vote; every ballot is padded to it
        #[arg(long, value_name = "N")]
        max_bytes: usize,
    },
    /// Each trustee: make a secret key, and publish its public keys
    Join {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Your name among the trustees
        #[arg(long, value_name = "NAME")]
        trustee: String,
        /// Where to write your secret key, outside DIR
        #[arg(long, value_name = "OUT")]
        secret_key: PathBuf,
    },
    /// Each trustee, once all have joined: send the others their shares
    Deal(AsTrustee),
    /// Each trustee, once all have dealt: check your shares, and get the digest to announce
    Confirm(AsTrustee),
    /// A voter: make a ballot
    Vote {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// The digest that every one of the trustees has announced
        #[arg(long, value_name = "HEX", value_parser = digest)]
        election: Digest,
        /// Your name, which is public
        #[arg(long, value_name = "NAME")]
        voter: String,
        /// Your vote, as one line of text; - is standard input
        #[arg(long, value_name = "FILE")]
        message: PathBuf,
        /// Where to write the ballot
        #[arg(long, value_name = "OUT")]
        out: PathBuf,
    },
    /// The keeper of the ballots: put those that count into the box
    Close {
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Ballots, or folders of them; a voter's first one counts
        #[arg(long, value_name = "FILE", required = true, num_args = 1..)]
        ballot: Vec<PathBuf>,
        /// Count only the names in this file, one a line
        #[arg(long, value_name = "FILE")]
        voters: Option<PathBuf>,
    },
    /// A quorum of trustees, in turn: put the ballots in a secret order
    Mix(OnBox),
    /// A quorum of trustees, once it is mixed: publish your part of the decryption
    Decrypt(OnBox),
    /// Anyone: check every step, and count the votes
    Audit(Audit),
}

#[derive(clap::Args)]
pub struct AsTrustee {
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    /// Your secret key, with the records that lie beside it
    #[arg(long, value_name = "FILE")]
    pub secret_key: PathBuf,
}

#[derive(clap::Args)]
pub struct OnBox {
    #[command(flatten)]
    pub trustee: AsTrustee,
    /// The digest that the keeper has announced, and that voters have found their ballots under
    #[arg(long = "box", value_name = "HEX", value_parser = digest)]
    pub announced: Digest,
}

#[derive(clap::Args)]
pub struct Audit {
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    /// Require the election that the trustees announced
    #[arg(long, value_name = "HEX", value_parser = digest)]
    pub election: Option<Digest>,
    /// Require the box that was announced
    #[arg(long = "box", value_name = "HEX", value_parser = digest)]
    pub ballot_box: Option<Digest>,
    /// Require this ballot to be in the box
    #[arg(long, value_name = "FILE")]
    pub ballot: Vec<PathBuf>,
}

fn digest(text: &str) -> Result<Digest, String> {
    let bytes = tacit_core::hex::bytes(text).map_err(|fault| format!("the digest {fault}"))?;
    bytes[..].try_into().map_err(|_| format!("a digest has 32 bytes, not {}", bytes.len()))
}
