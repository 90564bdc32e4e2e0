pragma circom 2.0.0;

template Square() {
    signal input root;
    signal output square;
    square <== root * root;
}

component main = Square();
