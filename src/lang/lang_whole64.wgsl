// lavapipe's trunc, round and % are wrong for f64, so these are made of floor and ceil.
fn wg_lang_trunc_f64(x: f64) -> f64 {
    return select(floor(x), ceil(x), x < 0.0lf);
}

fn wg_lang_round_f64(x: f64) -> f64 {
    let below = floor(abs(x));
    let rest = abs(x) - below;
    let odd = floor(0.5lf * below) != 0.5lf * below;
    let outward = (rest > 0.5lf) | ((rest == 0.5lf) & odd);
    return select(floor(x), ceil(x), (x < 0.0lf) != outward);
}
