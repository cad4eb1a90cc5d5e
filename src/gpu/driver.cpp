#include "gpu/driver.hpp"

#include <exception>

namespace widegrid::gpu {

ScopeErrors Driver::check(const std::function<void()>& calls) {
    wgpuDevicePushErrorScope(device(), WGPUErrorFilter_Validation);
    wgpuDevicePushErrorScope(device(), WGPUErrorFilter_OutOfMemory);
    std::exception_ptr thrown;
    try {
        calls();
    } catch (...) {
        thrown = std::current_exception();
    }
    ScopeErrors errors = pop_scopes();
    if (thrown) std::rethrow_exception(thrown);
    return errors;
}

}  // namespace widegrid::gpu
