/** Allowed, and they read or write files: by a parameter, or by a path that the scene holds. */
export const USES_FILES = `
cachefile: layer_add layer_move layer_remove open reload
clip: detect_features new_image_from_plane_marker open prefetch rebuild_proxy refine_markers reload track_markers
  update_image_from_plane_marker
cycles: denoise_animation merge_images
dpaint: bake
export_anim: bvh
export_scene: fbx gltf
file: autopack_toggle find_missing_files make_paths_absolute make_paths_relative pack_all pack_libraries
  report_missing_files
fluid: bake_all bake_data bake_guides bake_mesh bake_noise bake_particles free_all free_data free_guides free_mesh
  free_noise free_particles pause_bake
font: open text_paste_from_file
graph: sound_to_samples
image: import_as_mesh_planes match_movie_length open open_images pack read_viewlayers reload replace save
  save_all_modified save_as save_sequence
import_anim: bvh
import_curve: svg
import_scene: fbx gltf
node: add_image add_import_node read_viewlayers
object: bake bake_image empty_image_add geometry_node_bake_delete_single geometry_node_bake_pack_single
  geometry_node_bake_single lightprobe_cache_bake multires_external_pack multires_external_save ocean_bake
  simulation_nodes_cache_bake simulation_nodes_cache_calculate_to_frame simulation_nodes_cache_delete volume_import
ptcache: add bake bake_all bake_from_cache free_bake free_bake_all remove
render: render
sequencer: change_path export_subtitles image_strip_add movie_strip_add rebuild_proxy refresh_all reload sound_strip_add
sound: mixdown open open_mono pack
text: open reload resolve_conflict save save_as
uv: export_layout
view3d: camera_background_image_add
wm: alembic_export alembic_import append fbx_import grease_pencil_export_pdf grease_pencil_export_svg
  grease_pencil_import_svg id_linked_relocate lib_reload lib_relocate link obj_export obj_import open_mainfile
  ply_export ply_import read_factory_settings read_homefile save_as_mainfile save_mainfile stl_export stl_import
  usd_export usd_import
`;
