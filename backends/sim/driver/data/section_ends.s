# Linked last. Ends the host's copies of managed and device variables on a page boundary, so that guarding them guards
# nothing else.
.section gpulab_managed, "aw"
.balign 4096
.section gpulab_device, "aw", %nobits
.balign 4096
.section .note.GNU-stack, "", %progbits
