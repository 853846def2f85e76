// Sets one picture alone, to learn whether it can be read.
#image("/" + json(bytes(sys.inputs.data)).name, width: 1cm)
