// Writes positive numbers in letters of 3 by 5 dots, with three significant digits: 0.1, 31.6, 10k.

// Up to 8 letters of 4 bits, the last one lowest. 0 to 9 are the digits.
struct Word {
    letters: u32,
    count: u32,
}

const LETTER_POINT = 10u;
const LETTER_KILO = 11u;
const LETTER_MEGA = 12u;
const LETTER_MILLI = 13u;
const LETTER_L = 14u;
const LETTER_X = 15u;
const LETTER_PITCH = 4;

// Three bits a row, the top one highest; two letters share a word.
fn letter_dots(letter: u32) -> u32 {
    let first = select(vec4u(0x2c977b6fu, 0x73cf73e7u, 0x79cf5bc9u, 0x725279efu),
                       vec4u(0x7bcf7befu, 0x4bad0002u, 0x01fd5fedu, 0x01556497u), letter >= 8u);
    let pair = select(first.xy, first.zw, (letter & 4u) != 0u);
    return select(pair.x, pair.y, (letter & 2u) != 0u) >> (16u * (letter & 1u));
}

fn with_letter(word: Word, letter: u32) -> Word {
    return Word((word.letters << 4u) | letter, word.count + 1u);
}

// From 0.001 to 999M.
fn number_word(value: f32) -> Word {
    let decades = log2(clamp(value, 1e-3, 9.99e8)) * 0.30103;
    let power = floor(decades + 2.2e-4); // 999.5 rounds up to the next
    var digits = u32(exp2((decades - power + 2.0) / 0.30103) + 0.5);
    let thousands = select(floor((power + 0.5) / 3.0), 0.0, power == -1.0);
    var whole = i32(power - 3.0 * thousands) + 1;
    var word = Word(0u, u32(whole == 0));
    for (; digits > 0u || whole > 0; whole--) {
        if whole == 0 {
            word = with_letter(word, LETTER_POINT);
        }
        word = with_letter(word, digits / 100u);
        digits = digits % 100u * 10u;
    }
    if thousands != 0.0 {
        word = with_letter(word, select(select(LETTER_KILO, LETTER_MEGA, thousands > 1.0), LETTER_MILLI, thousands < 0.0));
    }
    return word;
}

// `place` counts dots from the word's top left corner.
fn is_inked(word: Word, place: vec2i) -> bool {
    let number = u32(place.x / LETTER_PITCH);
    let column = place.x % LETTER_PITCH;
    if place.x < 0 || number >= word.count || column > 2 || place.y < 0 || place.y > 4 {
        return false;
    }
    let letter = (word.letters >> (4u * (word.count - 1u - number))) & 15u;
    return ((letter_dots(letter) >> u32(14 - 3 * place.y - column)) & 1u) != 0u;
}
