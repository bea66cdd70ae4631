// As much of Vulkan as it takes to allocate and export. Another GPU is always listed first.
#include "cl.h"

#include <glad/vulkan.h>
#include <string.h>

struct vk_object {
    struct handle handle;
    struct vk_object *parent;
    int children;
    size_t size;
    struct payload payload;
};

static char gpus[2];
enum {
    HOST_MEMORY_TYPE,
    DEVICE_MEMORY_TYPE
};

static const void *find_next(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return link;
}

static struct vk_object *object_new(enum resource kind, void *parent)
{
    struct vk_object *object = handle_new(kind, sizeof *object);
    if (parent && handle_check(parent, LIVE_VK_OBJECT)) {
        object->parent = parent;
        object->parent->children++;
    }
    return object;
}

static void destroy(const char *name, enum resource kind, void *handle)
{
    struct vk_object *object = handle;
    call(name);
    if (!object || !handle_check(object, kind))
        return;
    require(!object->children, "comes before what was made from it is destroyed");
    if (object->parent)
        object->parent->children--;
    handle_release(object);
}

static struct vk_object *instance;

static VkResult fake_vkCreateInstance(const VkInstanceCreateInfo *info, const void *allocator,
                                      struct vk_object **result)
{
    (void)allocator;
    if (call_fails("vkCreateInstance"))
        return VK_ERROR_INCOMPATIBLE_DRIVER;
    require(info->pApplicationInfo && info->pApplicationInfo->apiVersion >= VK_API_VERSION_1_1,
            "asks for a version without external memory");
    *result = instance = object_new(LIVE_VK_OBJECT, NULL);
    return VK_SUCCESS;
}

static VkResult fake_vkEnumeratePhysicalDevices(void *owner, uint32_t *count, void **devices)
{
    if (call_fails("vkEnumeratePhysicalDevices") || !handle_check(owner, LIVE_VK_OBJECT))
        return VK_ERROR_INITIALIZATION_FAILED;
    uint32_t all = machine.vulkan == VULKAN_PRESENT ? 2 : 1;
    if (!devices || *count > all)
        *count = all;
    for (uint32_t i = 0; devices && i < *count; i++)
        devices[i] = &gpus[i];
    return *count < all ? VK_INCOMPLETE : VK_SUCCESS;
}

static void fake_vkGetPhysicalDeviceProperties2(const void *gpu, VkPhysicalDeviceProperties2 *out)
{
    call("vkGetPhysicalDeviceProperties2");
    out->properties.apiVersion = VK_API_VERSION_1_1;
    out->properties.limits.maxMemoryAllocationCount = 4096;
    VkPhysicalDeviceIDProperties *id =
        (void *)find_next(out->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES);
    if (id) {
        device_uuid(gpu == &gpus[1], id->deviceUUID);
        device_uuid(gpu == &gpus[1], id->driverUUID);
    }
}

static void fake_vkGetPhysicalDeviceMemoryProperties(void *gpu,
                                                     VkPhysicalDeviceMemoryProperties *out)
{
    (void)gpu;
    out->memoryTypeCount = out->memoryHeapCount = 2;
    out->memoryTypes[HOST_MEMORY_TYPE] = (VkMemoryType){0, 0};
    out->memoryTypes[DEVICE_MEMORY_TYPE] = (VkMemoryType){VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 1};
    out->memoryHeaps[0] = (VkMemoryHeap){1 << 30, 0};
    out->memoryHeaps[1] = (VkMemoryHeap){1 << 30, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT};
}

// Takes any arguments, which the calling convention allows. Every format has every usage.
static VkResult fake_vkGetPhysicalDeviceImageFormatProperties(void)
{
    return call_fails("vkGetPhysicalDeviceImageFormatProperties") ? VK_ERROR_FORMAT_NOT_SUPPORTED
                                                                  : VK_SUCCESS;
}

static VkResult fake_vkCreateDevice(const void *gpu, const VkDeviceCreateInfo *info,
                                    const void *allocator, struct vk_object **result)
{
    (void)allocator;
    if (call_fails("vkCreateDevice"))
        return VK_ERROR_INITIALIZATION_FAILED;
    require(gpu == &gpus[1], "opens a GPU whose UUID is not GL's");
    require(info->queueCreateInfoCount && info->enabledExtensionCount, "has no queue or extension");
    *result = object_new(LIVE_VK_OBJECT, instance);
    return VK_SUCCESS;
}

static VkResult create_resource(const char *name, void *device, size_t size, bool external,
                                struct vk_object **result)
{
    if (call_fails(name))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    require(external, "is not made for export");
    *result = object_new(LIVE_VK_OBJECT, device);
    (*result)->size = (size + 255) / 256 * 256;
    return VK_SUCCESS;
}

static VkResult fake_vkCreateBuffer(void *device, const VkBufferCreateInfo *info,
                                    const void *allocator, struct vk_object **result)
{
    (void)allocator;
    return create_resource(
        "vkCreateBuffer", device, info->size,
        find_next(info->pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO), result);
}

static VkResult fake_vkCreateImage(void *device, const VkImageCreateInfo *info,
                                   const void *allocator, struct vk_object **result)
{
    const size_t widest_texel = 16;
    (void)allocator;
    return create_resource(
        "vkCreateImage", device,
        widest_texel * info->extent.width * info->extent.height * info->extent.depth,
        find_next(info->pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO), result);
}

static VkResult fake_vkCreateSemaphore(void *device, const VkSemaphoreCreateInfo *info,
                                       const void *allocator, struct vk_object **result)
{
    (void)allocator;
    VkResult code = create_resource(
        "vkCreateSemaphore", device, 0,
        find_next(info->pNext, VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO), result);
    if (code == VK_SUCCESS)
        (*result)->payload.is_semaphore = true;
    return code;
}

static void get_requirements(void *device, struct vk_object *resource, VkMemoryRequirements *out)
{
    (void)device;
    *out = (VkMemoryRequirements){resource->size, 256, 3};
}

static VkResult fake_vkAllocateMemory(void *device, const VkMemoryAllocateInfo *info,
                                      const void *allocator, struct vk_object **result)
{
    (void)allocator;
    if (call_fails("vkAllocateMemory"))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    require(info->memoryTypeIndex == DEVICE_MEMORY_TYPE, "takes memory that is not the GPU's");
    require(find_next(info->pNext, VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO),
            "is not made for export");
    *result = object_new(LIVE_VK_MEMORY, device);
    struct payload *payload = &(*result)->payload;
    payload->memory = device_memory(info->allocationSize);
    payload->memory.external = true;
    payload->dedicated = find_next(info->pNext, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO);
    return VK_SUCCESS;
}

static VkResult bind_memory(void *device, struct vk_object *resource, struct vk_object *memory,
                            VkDeviceSize offset)
{
    (void)device;
    if (call_fails("vkBind...Memory") || !handle_check(resource, LIVE_VK_OBJECT) ||
        !handle_check(memory, LIVE_VK_MEMORY))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    span_part(memory->payload.memory, offset, resource->size);
    return VK_SUCCESS;
}

static VkResult export_fd(const char *name, void *object, enum resource kind, int *fd)
{
    if (call_fails(name) || !handle_check(object, kind))
        return VK_ERROR_TOO_MANY_OBJECTS;
    *fd = descriptor_export(&((struct vk_object *)object)->payload);
    return *fd < 0 ? VK_ERROR_TOO_MANY_OBJECTS : VK_SUCCESS;
}

static VkResult fake_vkGetMemoryFdKHR(void *device, const VkMemoryGetFdInfoKHR *info, int *fd)
{
    (void)device;
    return export_fd("vkGetMemoryFdKHR", info->memory, LIVE_VK_MEMORY, fd);
}

static VkResult fake_vkGetSemaphoreFdKHR(void *device, const VkSemaphoreGetFdInfoKHR *info, int *fd)
{
    (void)device;
    return export_fd("vkGetSemaphoreFdKHR", info->semaphore, LIVE_VK_OBJECT, fd);
}

static void destroy_root(void *object, const void *allocator)
{
    (void)allocator;
    destroy("vkDestroyInstance or vkDestroyDevice", LIVE_VK_OBJECT, object);
}

static void destroy_child(void *device, void *object, const void *allocator)
{
    (void)device;
    (void)allocator;
    destroy("vkDestroy...", LIVE_VK_OBJECT, object);
}

static void fake_vkFreeMemory(void *device, void *memory, const void *allocator)
{
    (void)device;
    (void)allocator;
    destroy("vkFreeMemory", LIVE_VK_MEMORY, memory);
}

#define FAKE(name)                                                                                 \
    {                                                                                              \
#name, (function)fake_##name                                                               \
    }

static function get_address(void *owner, const char *name)
{
    static const struct entry entries[] = {
        {"vkGetInstanceProcAddr", (function)get_address},
        {"vkGetDeviceProcAddr", (function)get_address},
        FAKE(vkCreateInstance),
        FAKE(vkEnumeratePhysicalDevices),
        FAKE(vkGetPhysicalDeviceProperties2),
        FAKE(vkGetPhysicalDeviceMemoryProperties),
        FAKE(vkGetPhysicalDeviceImageFormatProperties),
        FAKE(vkCreateDevice),
        FAKE(vkCreateBuffer),
        FAKE(vkCreateImage),
        FAKE(vkCreateSemaphore),
        FAKE(vkAllocateMemory),
        FAKE(vkGetMemoryFdKHR),
        FAKE(vkGetSemaphoreFdKHR),
        FAKE(vkFreeMemory),
        {"vkGetBufferMemoryRequirements", (function)get_requirements},
        {"vkGetImageMemoryRequirements", (function)get_requirements},
        {"vkBindBufferMemory", (function)bind_memory},
        {"vkBindImageMemory", (function)bind_memory},
        {"vkDestroyInstance", (function)destroy_root},
        {"vkDestroyDevice", (function)destroy_root},
        {"vkDestroyBuffer", (function)destroy_child},
        {"vkDestroyImage", (function)destroy_child},
        {"vkDestroySemaphore", (function)destroy_child},
        {0},
    };
    return owner || !strcmp(name, "vkCreateInstance") ? find_entry(entries, name) : NULL;
}

function vulkan_entry(void)
{
    return (function)get_address;
}
