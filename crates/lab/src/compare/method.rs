use tacit::{Options, Profile, Rates, System};

/// One way to prove, from the table of systems. Wrapping has two parties, and is two.
#[derive(Clone)]
pub struct Method {
    pub name: String,
    pub system: System,
    pub profile: Option<Profile>,
    pub role: Role,
    pub rates: Rates,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    WithoutKey,
    WithKey,
    Client,
    Relayer,
}

impl Method {
    pub fn all() -> Vec<Self> {
        let mut methods = Vec::new();
        for &system in System::ALL {
            let roles = match (system.without_key(), system.with_key()) {
                (Some(client), Some(relayer)) => {
                    [Some((Role::Client, client)), Some((Role::Relayer, relayer))]
                }
                (without, with) => {
                    [Some(Role::WithoutKey).zip(without), Some(Role::WithKey).zip(with)]
                }
            };
            let profiles = system.profiles().iter().copied().map(Some);
            for profile in profiles.chain(system.profiles().is_empty().then_some(None)) {
                for (role, rates) in roles.into_iter().flatten() {
                    let name = match (role, profile) {
                        (Role::Client, _) => format!("{system} client"),
                        (Role::Relayer, _) => format!("{system} relayer"),
                        (_, Some(profile)) => format!("{system} {profile}"),
                        (_, None) => system.to_string(),
                    };
                    methods.push(Self { name, system, profile, role, rates });
                }
            }
        }
        methods
    }

    pub fn options(&self) -> Options {
        self.profile.into_iter().fold(Options::new().system(self.system), Options::profile)
    }
}
