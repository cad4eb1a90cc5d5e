// What is kept of the cells in a bin, each weighted by its share of the bin. All zeros stand for no cells.
//
//     colours   linear light times opacity, and opacity
//     numbers   the sum of the finite ones, their share, and the highest mark of the others
//     a graph   the same sum and share, then 1 less the lowest level, and the highest level
alias Tally = vec4<f32>;

fn merged(a: Tally, b: Tally) -> Tally {
    #if COLOUR
        return a + b;
    #else
        return vec4(a.xy + b.xy, max(a.zw, b.zw));
    #end
}

fn scaled(value: f32) -> f32 {
    return clamp((value * job.scale.factor - job.scale.origin) * job.scale.gain, -1e32, 1e32);
}

// Where a scaled value lies on the colour bar, from 0 to 1.
fn level_of(value: f32) -> f32 {
    #if LOGARITHMIC
        return saturate(log2(max(value, 1e-36)) * job.scale.per_octave + 0.5);
    #else
        return saturate(value);
    #end
}

// Of the cell at a position. With BITS it is a word, of which the cells from column `low` up to `high` count.
fn tally_of(position: vec2<u32>, weight: f32, low: u32, high: u32) -> Tally {
    let numbers = numbers_of(position);
    #if BITS
        let first = max(low, 32u * position.x) - 32u * position.x;
        let count = min(high - 32u * position.x, 32u) - first;
        let ones = f32(countOneBits(extractBits(numbers[0], first, count)));
        return vec4(ones, f32(count), 0.0, 0.0) * weight;
    #else
        #if COLOUR
            var channels = vec4(0.0, 0.0, 0.0, job.scale.opaque);
            var mark = 0u;
            #unroll k COMPONENTS
                mark |= mark_of(numbers[k]);
                channels[select(k, 3u, COMPONENTS == 2u && k == 1u)] = float_of(numbers[k]);
            #end
            let given = select(channels.rgb, channels.rrr, COMPONENTS < 3u);
            let light = to_light(saturate(vec3(scaled(given.r), scaled(given.g), scaled(given.b))));
            return select(vec4(0.0), vec4(light, 1.0) * saturate(channels.a / job.scale.opaque) * weight, mark == 0u);
        #else
            let reading = reading_of(numbers);
            let value = scaled(reading.value);
            #if GRAPH
                return select(vec4(0.0), vec4(value * weight, weight, 1.0 - level_of(value), level_of(value)), reading.mark == 0u);
            #else
                return vec4(select(vec2(0.0), vec2(value * weight, weight), reading.mark == 0u), f32(reading.mark), 0.0);
            #end
        #end
    #end
}
