// Loaded first, it has the service size its jobs as it would in a container of 1 GB.
process.constrainedMemory = () => 2 ** 30;
