// What lies behind a sample that does not cover the screen.
#ifdef VERTEX

void main()
{
    gl_Position = whole_screen();
}

#else

out vec4 colour;

void main()
{
    colour = to_screen(backdrop());
}

#endif
