#pragma once

#include "gpuenv/python/version.hpp"
