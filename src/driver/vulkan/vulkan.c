#include "driver/vulkan/vulkan.h"

#include "base/os.h"
#include "driver/cl/api.h"

#include <stdlib.h>
#include <string.h>

// clang-format off
#define FUNCTIONS(X) \
    X(vkDestroyInstance) X(vkAllocateMemory) X(vkBindImageMemory) X(vkCreateBuffer) \
    X(vkCreateDevice) X(vkCreateImage) X(vkCreateSemaphore) X(vkDestroyBuffer) X(vkDestroyDevice) \
    X(vkDestroyImage) X(vkDestroySemaphore) X(vkEnumeratePhysicalDevices) X(vkFreeMemory) \
    X(vkGetBufferMemoryRequirements) X(vkGetImageMemoryRequirements) X(vkGetMemoryFdKHR) \
    X(vkGetPhysicalDeviceImageFormatProperties) X(vkGetPhysicalDeviceMemoryProperties) \
    X(vkGetPhysicalDeviceProperties2) X(vkGetSemaphoreFdKHR)
// clang-format on

#define CALL_VK(vulkan, name, ...) vk_status(#name, (vulkan)->name(__VA_ARGS__))

enum {
    MAX_DEVICES = 32,
};

struct vulkan {
    void *library;
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkPhysicalDeviceMemoryProperties memory;
    VkMemoryRequirements buffer_needs;
#define MEMBER(name) PFN_##name name;
    FUNCTIONS(MEMBER)
};

static clgl_status vk_status(const char *call, VkResult result)
{
    if (result == VK_SUCCESS || result == VK_INCOMPLETE)
        return CLGL_OK;
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
        return FAIL(CLGL_ERROR_OUT_OF_MEMORY, "%s ran out of memory", call);
    return FAIL(CLGL_ERROR_UNAVAILABLE, "%s gave the Vulkan error %d", call, (int)result);
}

static clgl_status create_instance(struct vulkan *vulkan)
{
    vulkan->library = clgli_library_load("libvulkan.so.1");
    PFN_vkGetInstanceProcAddr get = NULL;
    if (vulkan->library)
        get = (PFN_vkGetInstanceProcAddr)clgli_library_symbol(vulkan->library,
                                                              "vkGetInstanceProcAddr");
    const PFN_vkCreateInstance create =
        get ? (PFN_vkCreateInstance)get(VK_NULL_HANDLE, "vkCreateInstance") : NULL;
    if (!create)
        return FAIL(CLGL_ERROR_UNAVAILABLE,
                    "libvulkan.so.1 cannot be loaded; install the Vulkan loader (libvulkan1)");

    const VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pEngineName = "clgl",
        .apiVersion = VK_API_VERSION_1_1,
    };
    const VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
    };
    VkInstance instance = VK_NULL_HANDLE;
    TRY(vk_status("vkCreateInstance", create(&info, NULL, &instance)));
    vulkan->instance = instance;

    size_t missing = 0;
#define LOAD(name)                                                                                 \
    vulkan->name = (PFN_##name)get(instance, #name);                                               \
    missing += !vulkan->name;
    FUNCTIONS(LOAD)
    return missing ? FAIL(CLGL_ERROR_UNAVAILABLE, "Vulkan lacks 1.1 or the external _fd functions")
                   : CLGL_OK;
}

static clgl_status find_device(struct vulkan *vulkan, const uint8_t *uuid, const uint8_t *driver)
{
    VkPhysicalDevice devices[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    TRY(CALL_VK(vulkan, vkEnumeratePhysicalDevices, vulkan->instance, &count, devices));
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceIDProperties id = {.sType =
                                               VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
        VkPhysicalDeviceProperties2 properties = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
            .pNext = &id,
        };
        vulkan->vkGetPhysicalDeviceProperties2(devices[i], &properties);
        if (memcmp(id.deviceUUID, uuid, VK_UUID_SIZE) == 0 &&
            memcmp(id.driverUUID, driver, VK_UUID_SIZE) == 0) {
            vulkan->physical = devices[i];
            vulkan->vkGetPhysicalDeviceMemoryProperties(devices[i], &vulkan->memory);
            return CLGL_OK;
        }
    }
    return FAIL(CLGL_ERROR_UNAVAILABLE, "no Vulkan device has the UUIDs of GL's device and driver; "
                                        "install the Vulkan driver that goes with GL's");
}

static clgl_status create_device(struct vulkan *vulkan)
{
    static const char *const extensions[] = {"VK_KHR_external_memory_fd",
                                             "VK_KHR_external_semaphore_fd"};
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    const VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = COUNT(extensions),
        .ppEnabledExtensionNames = extensions,
    };
    VkDevice device = VK_NULL_HANDLE;
    TRY(CALL_VK(vulkan, vkCreateDevice, vulkan->physical, &info, NULL, &device));
    vulkan->device = device;
    return CLGL_OK;
}

// Buffers of the same usage need the same alignment and memory types, so one stands for all.
static clgl_status learn_buffer_needs(struct vulkan *vulkan)
{
    const VkExternalMemoryBufferCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO,
        .handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
    };
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .pNext = &external,
        .size = 4 * KIB,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                 VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
    };
    VkBuffer buffer = VK_NULL_HANDLE;
    TRY(CALL_VK(vulkan, vkCreateBuffer, vulkan->device, &info, NULL, &buffer));
    vulkan->vkGetBufferMemoryRequirements(vulkan->device, buffer, &vulkan->buffer_needs);
    vulkan->vkDestroyBuffer(vulkan->device, buffer, NULL);
    return CLGL_OK;
}

static clgl_status start(struct vulkan *vulkan, const uint8_t *uuid, const uint8_t *driver)
{
    TRY(create_instance(vulkan));
    TRY(find_device(vulkan, uuid, driver));
    TRY(create_device(vulkan));
    return learn_buffer_needs(vulkan);
}

clgl_status clgli_vulkan_open(const uint8_t *uuid, const uint8_t *driver, struct vulkan **vulkan)
{
    *vulkan = calloc(1, sizeof **vulkan);
    if (!*vulkan)
        return FAIL_MEMORY();
    const clgl_status status = start(*vulkan, uuid, driver);
    if (status != CLGL_OK) {
        clgli_vulkan_close(*vulkan);
        *vulkan = NULL;
    }
    return status;
}

void clgli_vulkan_close(struct vulkan *vulkan)
{
    if (!vulkan)
        return;
    if (vulkan->device)
        vulkan->vkDestroyDevice(vulkan->device, NULL);
    if (vulkan->vkDestroyInstance)
        vulkan->vkDestroyInstance(vulkan->instance, NULL);
    clgli_library_close(vulkan->library);
    free(vulkan);
}

size_t clgli_vulkan_alignment(const struct vulkan *vulkan)
{
    return (size_t)vulkan->buffer_needs.alignment;
}

static clgl_status allocate(const struct vulkan *vulkan, uint32_t types,
                            struct vulkan_memory *memory)
{
    uint32_t type = 0;
    while (type < vulkan->memory.memoryTypeCount &&
           !((types >> type & 1) && (vulkan->memory.memoryTypes[type].propertyFlags &
                                     VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT)))
        type++;
    if (type == vulkan->memory.memoryTypeCount)
        return FAIL(CLGL_ERROR_UNAVAILABLE, "Vulkan cannot export the device's own memory");

    const VkMemoryDedicatedAllocateInfo dedicated = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
        .image = memory->image,
    };
    const VkExportMemoryAllocateInfo exported = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
        .pNext = memory->image ? &dedicated : NULL,
        .handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
    };
    const VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = &exported,
        .allocationSize = memory->size,
        .memoryTypeIndex = type,
    };
    VkDeviceMemory made = VK_NULL_HANDLE;
    TRY(CALL_VK(vulkan, vkAllocateMemory, vulkan->device, &info, NULL, &made));
    memory->memory = made;
    return CLGL_OK;
}

clgl_status clgli_vulkan_allocate(const struct vulkan *vulkan, size_t size,
                                  struct vulkan_memory *memory)
{
    memory->size = size;
    return allocate(vulkan, vulkan->buffer_needs.memoryTypeBits, memory);
}

// GL assumes that the image has every usage that its format allows.
static clgl_status choose_usage(const struct vulkan *vulkan, VkImageCreateInfo *info)
{
    const VkImageUsageFlags least = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                    VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    const VkImageUsageFlags extras[] = {VK_IMAGE_USAGE_STORAGE_BIT,
                                        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                                        VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT};
    VkImageFormatProperties limits;
    TRY(CALL_VK(vulkan, vkGetPhysicalDeviceImageFormatProperties, vulkan->physical, info->format,
                info->imageType, info->tiling, least, info->flags, &limits));
    info->usage = least;
    for (size_t i = 0; i < COUNT(extras); i++)
        if (vulkan->vkGetPhysicalDeviceImageFormatProperties(
                vulkan->physical, info->format, info->imageType, info->tiling, least | extras[i],
                info->flags, &limits) == VK_SUCCESS)
            info->usage |= extras[i];
    return CLGL_OK;
}

clgl_status clgli_vulkan_allocate_image(const struct vulkan *vulkan, const struct shape *shape,
                                        struct vulkan_memory *memory)
{
    const VkExternalMemoryImageCreateInfo external = {
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO,
        .handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
    };
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .pNext = &external,
        .flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT, // GL assumes it, for texture views
        .imageType = shape->target == GL_TEXTURE_3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        .format = (VkFormat)shape->format->vulkan,
        .extent = {shape->width, shape->height, shape->depth},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .tiling = VK_IMAGE_TILING_OPTIMAL,
    };
    TRY(choose_usage(vulkan, &info));
    VkImage image = VK_NULL_HANDLE;
    TRY(CALL_VK(vulkan, vkCreateImage, vulkan->device, &info, NULL, &image));
    memory->image = image;

    VkMemoryRequirements needs;
    vulkan->vkGetImageMemoryRequirements(vulkan->device, image, &needs);
    memory->size = (size_t)needs.size;
    TRY(allocate(vulkan, needs.memoryTypeBits, memory));
    return CALL_VK(vulkan, vkBindImageMemory, vulkan->device, image, memory->memory, 0);
}

void clgli_vulkan_free(const struct vulkan *vulkan, struct vulkan_memory *memory)
{
    if (memory->image)
        vulkan->vkDestroyImage(vulkan->device, memory->image, NULL);
    if (memory->memory)
        vulkan->vkFreeMemory(vulkan->device, memory->memory, NULL);
    *memory = (struct vulkan_memory){0};
}

clgl_status clgli_vulkan_create_semaphore(const struct vulkan *vulkan, VkSemaphore *semaphore)
{
    const VkExportSemaphoreCreateInfo exported = {
        .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
        .handleTypes = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT,
    };
    const VkSemaphoreCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
        .pNext = &exported,
    };
    VkSemaphore made = VK_NULL_HANDLE;
    TRY(CALL_VK(vulkan, vkCreateSemaphore, vulkan->device, &info, NULL, &made));
    *semaphore = made;
    return CLGL_OK;
}

void clgli_vulkan_destroy_semaphore(const struct vulkan *vulkan, VkSemaphore semaphore)
{
    if (semaphore)
        vulkan->vkDestroySemaphore(vulkan->device, semaphore, NULL);
}

clgl_status clgli_vulkan_export_memory(const struct vulkan *vulkan,
                                       const struct vulkan_memory *memory, int *fd)
{
    const VkMemoryGetFdInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
        .memory = memory->memory,
        .handleType = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT,
    };
    return CALL_VK(vulkan, vkGetMemoryFdKHR, vulkan->device, &info, fd);
}

clgl_status clgli_vulkan_export_semaphore(const struct vulkan *vulkan, VkSemaphore semaphore,
                                          int *fd)
{
    const VkSemaphoreGetFdInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
        .semaphore = semaphore,
        .handleType = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT,
    };
    return CALL_VK(vulkan, vkGetSemaphoreFdKHR, vulkan->device, &info, fd);
}
