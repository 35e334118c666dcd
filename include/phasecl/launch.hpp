#pragma once

// Buffers, queues and launchers: all that a program needs to run kernels proved in its build.
#include <phasecl/launch/buffer.hpp>
#include <phasecl/launch/device.hpp>
#include <phasecl/launch/launcher.hpp>
