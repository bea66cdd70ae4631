// In place of the layer's topics, for its fixture and its main.
#define TOPICS(X)                                                                                  \
    X(objects)                                                                                     \
    X(transfers) X(images) X(depth) X(launches) X(events) X(threads) X(state) X(failures) X(rounds)
