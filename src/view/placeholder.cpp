#include "widegrid/view.hpp"  // Delete this file once the layer has another.
