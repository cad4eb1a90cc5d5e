// Lights an elevation model whose first row is its northern edge: 0 faces away from the sun, 1 faces it.
//
//     widegrid run hillshade.wgsl elevation=dem.npy cell_size=30 -o shade.npy

@kernel
fn hillshade(
    elevation: in<f32>,
    shade: out<f32>,
    azimuth: f32 = 315.0,  // Of the sun, in degrees clockwise from north.
    altitude: f32 = 45.0,  // Of the sun, in degrees above the horizon.
    cell_size: f32 = 30.0, // In the elevation's unit.
) {
    // Horn's gradient: the three cells on each side, with the middle one counted twice.
    let north = elevation[-1, -1] + 2.0 * elevation[-1, 0] + elevation[-1, 1];
    let south = elevation[1, -1] + 2.0 * elevation[1, 0] + elevation[1, 1];
    let west = elevation[-1, -1] + 2.0 * elevation[0, -1] + elevation[1, -1];
    let east = elevation[-1, 1] + 2.0 * elevation[0, 1] + elevation[1, 1];
    let slope = vec2f(east - west, north - south) / (8.0 * cell_size);

    let bearing = radians(azimuth);
    let height = radians(altitude);
    let sun = vec3f(cos(height) * vec2f(sin(bearing), cos(bearing)), sin(height));
    shade = max(dot(normalize(vec3f(-slope, 1.0)), sun), 0.0);
}
