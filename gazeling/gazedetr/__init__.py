"""GazeDETR (de Belen, Mohammadi and Sowmya): every head in a picture, and the point that it looks at."""
