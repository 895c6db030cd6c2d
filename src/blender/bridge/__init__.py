"""The part of Bimyard that runs inside Blender. It does only what needs bpy or IfcOpenShell."""
