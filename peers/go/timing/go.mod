module tacit/peers/timing

go 1.24
