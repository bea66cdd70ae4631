// Vulkan, used only to allocate memory and semaphores that GL and CL can both import.
#ifndef CLGL_VULKAN_H
#define CLGL_VULKAN_H

#include "base/error.h"
#include "driver/format.h"

#include <glad/vulkan.h>

struct vulkan;

struct vulkan_memory {
    VkDeviceMemory memory;
    VkImage image; // if it is dedicated to one
    size_t size;
};

// Loads Vulkan and opens the device with this UUID, under the driver with that one. That takes
// about 100 ms.
clgl_status clgli_vulkan_open(const uint8_t *uuid, const uint8_t *driver, struct vulkan **vulkan);
void clgli_vulkan_close(struct vulkan *vulkan);

// What a buffer's offset in its memory must be a multiple of.
size_t clgli_vulkan_alignment(const struct vulkan *vulkan);

// On failure, what was made is left for clgli_vulkan_free.
clgl_status clgli_vulkan_allocate(const struct vulkan *vulkan, size_t size,
                                  struct vulkan_memory *memory);
clgl_status clgli_vulkan_allocate_image(const struct vulkan *vulkan, const struct shape *shape,
                                        struct vulkan_memory *memory);
void clgli_vulkan_free(const struct vulkan *vulkan, struct vulkan_memory *memory);

clgl_status clgli_vulkan_create_semaphore(const struct vulkan *vulkan, VkSemaphore *semaphore);
void clgli_vulkan_destroy_semaphore(const struct vulkan *vulkan, VkSemaphore semaphore);

// Each import needs a descriptor of its own.
clgl_status clgli_vulkan_export_memory(const struct vulkan *vulkan,
                                       const struct vulkan_memory *memory, int *fd);
clgl_status clgli_vulkan_export_semaphore(const struct vulkan *vulkan, VkSemaphore semaphore,
                                          int *fd);

#endif
