// Trains word vectors on a text and prints one word's neighbours:  example_words TEXT WORD
#include <firth/firth.h>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 3) {
    std::cerr << "usage: example_words TEXT WORD\n";
    return 2;
  }
  try {
    firth::WordOptions options;
    options.dim = 100;
    firth::Monitor monitor;
    monitor.on_warning = [](const std::string& message) { std::cerr << message << '\n'; };

    const firth::VectorModel model = firth::train_words({argv[1]}, options, {}, monitor);
    model.save("words.firth");  // firth::VectorModel("words.firth") opens it again.

    for (const firth::Neighbour& neighbour : model.similar(argv[2], 5)) {
      std::cout << neighbour.key << ' ' << neighbour.score << '\n';
    }
  } catch (const firth::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
