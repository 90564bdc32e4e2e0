// Dates are written as YYYYMMDD.
fn main(birth_date: u32, salt: Field, credential: pub Field, today: pub u32, least_age: pub u32) {
    let hash = std::hash::poseidon2_permutation([birth_date as Field, salt, 0, 0])[0];
    assert(hash == credential, "the credential was issued for another date or salt");
    assert(birth_date + 10000 * least_age <= today, "too young");
}
