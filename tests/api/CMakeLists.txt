target_sources(clgl-suite PRIVATE access.c buffers.c chains.c destroy.c log.c misuse.c misuse_images.c
    model.c no_device.c queues.c stats.c textures.c threads.c timer.c
    two_queues.c wrapping.c)
