// All of widegrid.
#pragma once

#include "widegrid/array.hpp"
#include "widegrid/check.hpp"
#include "widegrid/checkpoint.hpp"
#include "widegrid/device.hpp"
#include "widegrid/distance.hpp"
#include "widegrid/error.hpp"
#include "widegrid/filters.hpp"
#include "widegrid/generate.hpp"
#include "widegrid/histogram.hpp"
#include "widegrid/io.hpp"
#include "widegrid/kernel.hpp"
#include "widegrid/rearrange.hpp"
#include "widegrid/reduce.hpp"
#include "widegrid/scan.hpp"
#include "widegrid/sort.hpp"
#include "widegrid/view.hpp"
