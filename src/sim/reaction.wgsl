// The Gray-Scott reaction u + 2v -> 3v, with u fed in and v taken out.
//
//     widegrid run reaction.wgsl u=u.npy v=v.npy feed=0.03 kill=0.062 --steps 10000 -o v=spots.npy

fn laplacian(a: in<f32>, rank: i32) -> f32 {
    if (rank == 2) {
        return a[-1, 0] + a[1, 0] + a[0, -1] + a[0, 1] - 4.0 * a;
    } else {
        return a[-1, 0, 0] + a[1, 0, 0] + a[0, -1, 0] + a[0, 1, 0] + a[0, 0, -1] + a[0, 0, 1] - 6.0 * a;
    }
}

@kernel
fn react(@boundary(wrap) u: inout<f32>, @boundary(wrap) v: inout<f32>, feed: f32 = 0.0545, kill: f32 = 0.062,
         diffusion_u: f32 = 0.16, diffusion_v: f32 = 0.08, @const rank: i32 = 2) {
    let made = u * v * v;
    u += diffusion_u * laplacian(u, rank) - made + feed * (1.0 - u);
    v += diffusion_v * laplacian(v, rank) + made - (feed + kill) * v;
}
