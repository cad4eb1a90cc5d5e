#include "gpu/texel_support.hpp"

#include "gpu/formats.hpp"
#include "gpu/resource.hpp"

namespace widegrid::gpu {

TexelSupport probe_texel_support(Device& device, const TexelFormat& format) {
    TexelSupport support = TexelSupport::none;
    if (!format.channel) return guaranteed_support(format, false);
    try {
        const Resource texture(device, Resource::Use::storage, Dimensions::texture(format, {1, 1, 1}));
        device.try_binding(texture_entry(format, Access::write), {.textureView = texture.view()});
        support = TexelSupport::write;
        // Some drivers go further than WebGPU ever does; shaders stay within WebGPU.
        if (format.read_write == Tier::never) return support;
        device.try_binding(texture_entry(format, Access::read_write), {.textureView = texture.view()});
        return TexelSupport::read_write;
    } catch (const ValidationError&) {
        return support;
    }
}

}  // namespace widegrid::gpu
